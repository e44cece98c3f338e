provider: azurerm
name: Azure
